import { readFile } from "node:fs/promises";
import { build, transform } from "esbuild";

// Styles go into each view's shadow root, so a bundle carries them as strings.
const stylesAsText = {
  name: "styles-as-text",
  setup({ onLoad }) {
    onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await transform(await readFile(path), { loader: "css", minify: true });
      return { contents: code.trim(), loader: "text" };
    });
  },
};

await build({
  entryPoints: {
    review: "src/review/index.tsx",
    noise: "src/noise/index.ts",
    app: "src/app/index.ts",
  },
  outdir: "../clwidgets/static",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  banner: { js: "/* Includes Preact and Preact Signals: see THIRD_PARTY_LICENSES.txt. */" },
  plugins: [stylesAsText],
});
