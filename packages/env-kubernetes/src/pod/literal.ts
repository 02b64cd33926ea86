/** Kubernetes would expand `$(NAME)` in a command or a variable, and turn `$$` into `$`. */
export const literal = (text: string): string => text.replaceAll("$", () => "$$");
