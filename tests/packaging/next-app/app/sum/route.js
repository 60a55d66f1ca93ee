import * as api from "../../api.js";
import { compute } from "../../compute.js";

export async function POST(request) {
  return Response.json(await compute(api, await request.json()).catch((error) => `${error}`));
}
