import { confineToLoopback } from "./loopback.js";

confineToLoopback();
