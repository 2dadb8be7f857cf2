import { useEffect, useEffectEvent } from "react";
import { setShared, useSharedState } from "../hooks/sharedState";

const KEY = "board request";

export type BoardRequest = "edit plan" | "start run";

/** Has the board open its editor or the Tonight sheet, now or when it is next shown. */
export function requestOnBoard(request: BoardRequest): void {
  setShared(KEY, request);
}

export function useBoardRequest(serve: (request: BoardRequest) => void): void {
  const [request] = useSharedState<BoardRequest | null>(KEY, null);
  const onRequest = useEffectEvent(serve);
  useEffect(() => {
    if (request === null) return;
    setShared(KEY, undefined);
    onRequest(request);
  }, [request]);
}
