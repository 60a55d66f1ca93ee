"use client";
import { useEffect } from "react";
// A static import, so that the server loads the package too when it renders this page.
import * as api from "../api.js";
import { compute } from "../compute.js";

export default function Page() {
  useEffect(() => {
    globalThis.run = (job) => compute(api, job);
  }, []);
  return <p>Ready</p>;
}
