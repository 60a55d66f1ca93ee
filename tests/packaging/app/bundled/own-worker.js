import * as api from "../api.js";
import { answerPage } from "../ask-worker.js";
import { compute } from "../compute.js";

answerPage((job) => compute(api, job));
