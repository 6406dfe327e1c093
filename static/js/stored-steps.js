// A program's steps in a file of their own.
import { Editor } from "./editor.js";
import { find } from "./page.js";
import { openStepper } from "./stepper.js";

openStepper(new Editor(find("#source")));
