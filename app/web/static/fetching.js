// One part of another page, or null if that page fails or lacks it.

export async function fetchPart(url, selector) {
  const response = await fetch(url, { headers: { Accept: "text/html" } });
  return response.ok ? new DOMParser().parseFromString(await response.text(), "text/html").querySelector(selector) : null;
}
