// Plays a fight on its board, a turn at a time. Without this, and on paper, it is a strip of rounds.
customElements.define("fight-board", class extends HTMLElement {
  /** @type {number | undefined} */
  timer;

  connectedCallback() {
    if (this.querySelector(".player")) return;
    // A scene has its title, its line of the story or else who acts, and the layers that differ from the scene before.
    /** @type {[string[], [string, number | string | null, [number, string][]][]]} */
    const [layers, scenes] = JSON.parse(this.dataset.fight ?? "");
    const first = /** @type {SVGSVGElement} */ (this.querySelector("svg"));
    const picture = /** @type {SVGSVGElement} */ (first.cloneNode());
    picture.innerHTML = first.firstElementChild?.innerHTML + layers.map((layer) => `<path class="${layer}"/>`).join("");
    const paths = picture.querySelectorAll("[class]");
    const scrubber = Object.assign(document.createElement("input"), { type: "range", max: scenes.length - 1, value: 0, ariaLabel: "The turn on show" });
    const caption = document.createElement("p");

    /** @param {number} at */
    const show = (at) => {
      scrubber.valueAsNumber = at;
      const [title, told] = scenes[scrubber.valueAsNumber];
      const drawn = new Map(scenes.slice(0, scrubber.valueAsNumber + 1).flatMap((scene) => scene[2]));
      paths.forEach((path, layer) => path.setAttribute("d", drawn.get(layer) ?? ""));
      const story = this.closest(".pairing")?.querySelector(".story")?.textContent?.split("\n");
      caption.textContent = `${title}. ${typeof told === "number" ? story?.[told].slice(2) : (told ?? "")}`;
      picture.ariaLabel = scrubber.ariaValueText = title;
      if (scrubber.valueAsNumber === scenes.length - 1 || !this.offsetParent) pause();
    };
    const pause = () => {
      clearInterval(this.timer);
      [this.timer, play.textContent] = [undefined, "Play"];
    };
    /** @param {number} by */
    const step = (by) => (pause(), show(scrubber.valueAsNumber + by));
    /** @param {string} textContent @param {string | null} ariaLabel @param {() => void} onclick */
    const button = (textContent, ariaLabel, onclick) => Object.assign(document.createElement("button"), { type: "button", textContent, ariaLabel, onclick });
    const play = button("Play", null, () => {
      if (this.timer !== undefined) return pause();
      [this.timer, play.textContent] = [window.setInterval(() => show(scrubber.valueAsNumber + 1), 900), "Pause"];
      show((scrubber.valueAsNumber + 1) % scenes.length);
    });
    scrubber.oninput = () => step(0);

    const [player, controls] = [Object.assign(document.createElement("div"), { className: "player" }), document.createElement("div")];
    controls.append(play, button("‹", "The turn before", () => step(-1)), button("›", "The next turn", () => step(1)), scrubber);
    player.append(picture, controls, caption);
    this.prepend(player);
    const used = new Set(scenes.flatMap((scene) => scene[2].map(([layer]) => layers[layer])));
    const keys = ["walk", "reach", "area", "push"].filter((layer) => used.has(layer));
    this.querySelector(".key")?.insertAdjacentHTML("beforeend", keys.map((layer) => `<li class="playing"><i class="${layer}"></i>${layer}</li>`).join(""));
    show(0);
  }

  disconnectedCallback() {
    clearInterval(this.timer);
  }
});
