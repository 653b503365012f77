import { render } from "preact";
import { App } from "./shell/App";
import { startSession } from "./state/signIn";
import "./styles/index.css";

startSession();
render(<App />, document.body);
