export function escapeHtml(text) {
  return String(text)
    .replace(/&/g, '&amp;')
    .replace(/</g, '&lt;')
    .replace(/>/g, '&gt;')
    .replace(/"/g, '&quot;')
    .replace(/'/g, '&#39;');
}

export function page({ heading, items = [] }) {
  const list = items.map((item) => `<li>${escapeHtml(item)}</li>`).join('');
  return `<!doctype html><title>Stock room</title><h1>${heading}</h1><ul>${list}</ul>`;
}
