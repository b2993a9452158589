// Starts the players of a page that figures/offline.py made.

import { Player } from "./player/player.js";

for (const slot of document.querySelectorAll("[data-packet]")) {
  const bytes = atob(slot.getAttribute("data-packet") ?? "");
  new Player(slot).receive(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
}
