"""The public taxonomies in a workspace, and their occupations as targets."""
