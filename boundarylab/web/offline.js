// Starts the players of a page that figures/offline.py made.

import { splitPacket } from "./packet.js";
import { Player } from "./player/player.js";

for (const slot of document.querySelectorAll("[data-packet]")) {
  const bytes = atob(slot.getAttribute("data-packet") ?? "");
  const { head, body } = splitPacket(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
  new Player(slot).show(head, body);
}
