"""The releases of O*NET, ESCO, ROME and OccO, and the crosswalks between them."""
