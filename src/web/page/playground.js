// Starts the playground.

import { startComparison } from "./compare.js";
import { startCursor } from "./cursor.js";
import { startDrawing } from "./draw.js";
import { startFiles } from "./files.js";
import { generateOpeningMaze, startGenerating } from "./generate.js";
import { startKeeping } from "./keep.js";
import { startKeyForm } from "./key.js";
import { startKeyboard } from "./keyboard.js";
import { startLiveAnswers } from "./live.js";
import { startPlayer } from "./player.js";
import { startPointer } from "./pointer.js";
import { startRules } from "./rules.js";
import { startShifts } from "./shift.js";
import { startSnippets } from "./snippets.js";
import { startStatus } from "./status.js";
import { startToolbar } from "./toolbar.js";
import { startViewport } from "./viewport.js";

startKeyForm();
startGenerating();
startToolbar();
startRules();
startViewport();
startDrawing();
startShifts();
startPlayer();
startCursor();
startStatus();
startLiveAnswers();
startComparison();
startSnippets();
startPointer();
startKeyboard();
startFiles();
await startKeeping(generateOpeningMaze);
