const SLICE_MS = 30;

/** Returns a function to await between steps of long work. Now and then it lets waiting events run, and says so. */
export function pacer(): () => Promise<boolean> {
  let since = Date.now();
  return async () => {
    if (Date.now() - since < SLICE_MS) return false;
    await new Promise((resolve) => setTimeout(resolve));
    since = Date.now();
    return true;
  };
}
