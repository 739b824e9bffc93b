// Dialogs of labelled fields.
import { button, element } from "./dom.js";

export const field = (name, input, help = "") => element("label.field", {}, element("b", {}, name), input, element("small", {}, help));

// It stays open if `onSubmit` gives a message.
export function dialog(title, fields, verb, onSubmit) {
  const message = element("p.problem", { role: "alert" });
  const buttons = element("div.tools", {},
    button("Close", () => box.close()), element("button.primary", { type: "submit" }, verb));
  const onsubmit = async (event) => {
    event.preventDefault();
    message.textContent = (await onSubmit()) ?? "";
    if (!message.textContent) box.close();
  };
  const form = element("form", { onsubmit }, element("h2", {}, title), fields, message, buttons);
  const box = element("dialog", { "aria-label": title, onclose: () => box.remove() }, form);
  document.body.append(box);
  box.showModal();
}
