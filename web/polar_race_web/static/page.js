import "./actions.js";
import "./forms.js";
import "./needle.js";
import "./chart.js";
import "./hardware.js";
import { connect } from "./live.js";

connect();
