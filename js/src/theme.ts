/** Follows the host's light or dark theme, which `prefers-color-scheme` does not. */

const DARK_HOST = [
  'body[data-jp-theme-light="false"]', // JupyterLab, Notebook, Voilà
  "body.dark", // marimo
  'html[theme="dark"]', // Colab
  'body[data-vscode-theme-kind="vscode-dark"]',
  'body[data-vscode-theme-kind="vscode-high-contrast"]',
].join();

/** Keeps `data-theme` on the element current. Returns the way to stop. */
export function followTheme(element: HTMLElement): () => void {
  const apply = () => {
    const isDark = [document.documentElement, document.body].some((e) => e.matches(DARK_HOST));
    element.dataset.theme = isDark ? "dark" : "light";
  };
  const observer = new MutationObserver(apply);
  observer.observe(document.documentElement, { attributes: true });
  observer.observe(document.body, { attributes: true });
  apply();
  return () => observer.disconnect();
}
