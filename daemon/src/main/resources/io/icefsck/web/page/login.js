// Asks for the token.
import { hasToken, setToken } from "./api.js";
import { h } from "./dom.js";
import { notice } from "./parts.js";

export function loginForm(done) {
  const token = h("input", {
    type: "password", name: "token", required: true, pattern: "\\s*[!-~]+\\s*",
    autocomplete: "current-password", "aria-label": "Token",
  });
  const submit = (event) => {
    event.preventDefault();
    setToken(token.value.trim());
    done();
  };
  return h("form.card.login.stack", { submit },
    h("div", h("h1", "Sign in"), h("p.muted", "This daemon asks for its token. It is kept until you close the tab.")),
    hasToken() && notice("error", "Refused.", "That is not the daemon's token."),
    token,
    h("button.primary", "Continue"));
}
