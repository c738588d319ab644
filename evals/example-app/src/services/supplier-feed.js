const CATALOGUE = 'https://catalogue.example/items/';

export function loadFeed(supplier) {
  return fetch(supplier.feedUrl) // bug: ssrf
    .then((response) => response.json())
    .then((feed) => ({ supplier: supplier.name, items: feed.items.length }));
}

// Safe: the host is fixed, and the caller picks only the last part of the path.
export async function lookUp(code) {
  const response = await fetch(`${CATALOGUE}${encodeURIComponent(code)}`);
  return response.json();
}
