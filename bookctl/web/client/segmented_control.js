import { createHtml } from "./dom.js";

/**
 * Creates a group of buttons of which exactly one is pressed.
 * @param {string} label
 * @param {Record<string, string>} options The label of each value.
 * @param {(value: string) => void} onChange
 */
export function createSegmentedControl(label, options, onChange) {
  const buttons = Object.entries(options).map(([value, text]) => {
    const selectValue = () => {
      setValue(value);
      onChange(value);
    };
    return createHtml("button", { value, click: selectValue }, text);
  });
  /** @param {string} value */
  function setValue(value) {
    for (const button of buttons) button.ariaPressed = String(button.value === value);
  }
  return {
    node: createHtml("div", { class: "segmented", role: "group", "aria-label": label }, ...buttons),
    setValue,
  };
}
