import { createContext } from "react";

/** A folder of the repository that the screen is about. Null on a screen that is about none, or several. */
export const FolderContext = createContext<string | null>(null);
