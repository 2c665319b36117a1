// The color theme follows the system preference unless the user overrides it.

import { getElement } from "./dom.js";

export function mountTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = localStorage.getItem("theme") ?? "";
  getElement("theme", HTMLElement).onclick = () => {
    const oppositeTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
    dataset.theme = dataset.theme === oppositeTheme ? "" : oppositeTheme;
    localStorage.setItem("theme", dataset.theme);
  };
}
