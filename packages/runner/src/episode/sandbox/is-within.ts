/** Whether a path of a sandbox is this folder, or is inside it. */
export function isWithin(path: string, folder: string): boolean {
  return `${path}/`.startsWith(folder.replace(/\/?$/, "/"));
}
