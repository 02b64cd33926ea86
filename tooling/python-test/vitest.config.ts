export { default } from "@paddock/config/vitest";
