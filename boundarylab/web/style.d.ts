// The text of player.css. figures/web_files.py makes the module, so it loads with the others.

declare const style: string;
export default style;
