import { Textarea } from "@mantine/core";
import type { ReactNode } from "react";
import { ActionButton } from "../components/ExplainedButton";
import { kept, useSharedState } from "../hooks/sharedState";
import { t } from "../i18n/catalogue";
import { trimmedOrNull } from "../i18n/format";
import type { Clarification, ProjectId } from "../protocol";

const UNANSWERED: Record<string, string> = {};

export interface Answers {
  /** By the question, so that a new batch never inherits an answer by its position. */
  typed: Record<string, string>;
  type(question: string, text: string): void;
  clear(): void;
  /** In the questions' order; null takes the suggestion. */
  all: (string | null)[];
}

export function useAnswers(project: ProjectId, questions: Clarification[]): Answers {
  const [typed, setTyped] = useSharedState(kept(`answers ${project}`), UNANSWERED);
  return {
    typed,
    type: (question, text) => setTyped({ ...typed, [question]: text }),
    clear: () => setTyped(UNANSWERED),
    all: questions.map(({ question }) => trimmedOrNull(typed[question] ?? "")),
  };
}

interface QuestionsProps {
  questions: Clarification[];
  answers: Answers;
  busy: boolean;
  onSend(): void;
}

export function Questions({ questions, answers, busy, onSend }: QuestionsProps): ReactNode {
  const own = answers.all.filter(Boolean).length;
  return (
    <div className="fill" data-testid="questions">
      <div className="scroll">
        <div className="page stack">
          <p className="muted">{t("ui-spec-questions-help")}</p>
          <ol className="panel rows">
            {questions.map(({ question, suggested }, at) => (
              <li key={question} className="stack tight">
                <h2 className="question prose">
                  <span className="id">{at + 1}.</span> {question}
                </h2>
                <p className="prose">
                  <span className="muted">{t("ui-spec-suggested")}</span> {suggested}
                </p>
                <Textarea
                  aria-label={question}
                  placeholder={t("ui-spec-or-your-own-answer")}
                  autosize
                  value={answers.typed[question] ?? ""}
                  onChange={(event) => answers.type(question, event.currentTarget.value)}
                  data-testid={`answer-${at}`}
                />
              </li>
            ))}
          </ol>
        </div>
      </div>
      <div className="footer">
        <p className="grow muted small">{own > 0 && t("ui-spec-answered", { own, all: questions.length })}</p>
        <ActionButton variant="amber" loading={busy} onClick={onSend} data-testid="send-answers">
          {own > 0 ? t("ui-spec-send-my-answers") : t("ui-spec-take-all-suggestions")}
        </ActionButton>
      </div>
    </div>
  );
}
