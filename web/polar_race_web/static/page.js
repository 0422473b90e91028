import "./dom.js";
import "./actions.js";
import "./messages.js";
import "./joining.js";
import "./forms.js";
import "./needle.js";
import "./chart.js";
import "./voice.js";
import "./moments.js";
import "./hardware.js";
import { connect } from "./live.js";

connect();
