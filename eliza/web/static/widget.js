// Puts a button on the owner's page, which opens the chat in a frame. The server fills in the set-up.
// Styles are set as properties in a shadow tree, so neither the page's own styles nor its policy get in the way.
(() => {
  const { origins, language, words } = $setup;
  const chat = new URL(".", document.currentScript.src);
  if (![chat.origin, ...origins].includes(location.origin)) {
    console.error("This site may not show the chat. Start eliza serve with --allow-origin " + location.origin);
    return;
  }

  const host = document.createElement("eliza-chat");
  const button = Object.assign(document.createElement("button"), { type: "button", lang: language });
  const frame = Object.assign(document.createElement("iframe"), { title: words.title });
  const corner = "position: fixed; z-index: 2147483000; right: 12px; box-shadow: 0 2px 14px #0005;";
  button.style.cssText = corner + `bottom: 12px; height: 48px; padding: 0 22px; border: 1px solid #fff;
    border-radius: 24px; background: #1751b0; color: #fff; font: 600 16px system-ui, sans-serif; cursor: pointer;`;
  frame.style.cssText = corner + `bottom: 70px; width: min(400px, 100vw - 26px); height: min(620px, 100dvh - 84px);
    border: 1px solid #7b828e; border-radius: 12px; background: #fff;`;
  host.attachShadow({ mode: "open" }).append(button, frame);

  function show(open) {
    frame.hidden = !open;
    button.textContent = open ? words.close : words.open;
    button.setAttribute("aria-expanded", open);
  }
  function focusChat() {
    frame.focus();
    frame.contentWindow.postMessage("eliza-open", chat.origin);
  }
  button.onclick = () => {
    show(frame.hidden);
    if (frame.hidden) return;
    if (frame.src) focusChat();
    else Object.assign(frame, { onload: focusChat, src: chat.href });
  };
  addEventListener("message", (event) => {
    if (event.source !== frame.contentWindow || event.data !== "eliza-close") return;
    show(false);
    button.focus();
  });
  show(false);
  if (document.body) document.body.append(host);
  else addEventListener("DOMContentLoaded", () => document.body.append(host));
})();
