import { Bridge, type Model } from "./bridge";
import { mount, type View } from "./mount";
import { NOISE_VIEWS } from "./noise/views";
import { REVIEW_VIEWS } from "./review/views";

/** By the `_kind` of the Python widget. */
const VIEWS: Record<string, View> = { ...REVIEW_VIEWS, ...NOISE_VIEWS };

export default {
  render({ model, el }: { model: Model; el: HTMLElement }): () => void {
    const bridge = new Bridge(model);
    const view = VIEWS[bridge.kind];
    if (!view) throw new Error(`clwidgets has no view of kind ${bridge.kind}`);
    const unmount = mount(el, bridge, view);
    return () => {
      unmount();
      bridge.close();
    };
  },
};
