import { Bridge, type Model } from "./bridge";
import { mount, type View } from "./mount";

/** By the `_kind` of the Python widget. */
const VIEWS: Record<string, View> = {};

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
