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
    review: "src/review/index.ts",
    noise: "src/noise/index.ts",
    app: "src/app/index.tsx",
  },
  outdir: "../clwidgets/static",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  charset: "utf8",
  // Calls of `h` are several kilobytes shorter than those of the automatic runtime.
  tsconfigRaw: {
    compilerOptions: { jsx: "react", jsxFactory: "h", jsxFragmentFactory: "Fragment" },
  },
  // The commonest names that are ours alone: neither the kernel nor the browser ever sees them.
  mangleProps:
    /^(session|openDialog|isCheckingChanges|isReady|isSample|isInformative|isStandalone|canDecide|showsGallery|showsCopies|pageStart|verdictAt|errorsLeft|snapshot|outbox|bridge|awaited|picked|exceptions|otherwise|onClose|onChoose|onSelect)$/,
  inject: ["src/jsx.ts"],
  banner: { js: "/* Includes Preact and Preact Signals: see THIRD_PARTY_LICENSES.txt. */" },
  plugins: [stylesAsText],
});
