package jmap

import (
	"context"
	"fmt"

	"govm/attach/report"
	"govm/tools/connect"
	"govm/tools/output"
	"govm/tools/view"
)

// formatAnswer prints the answer to a diagnostic command for scripts.
func formatAnswer(
	ctx context.Context, w *output.Writer, jvm connect.JVM, line string, read func(text string) (view.Part, error),
) error {
	text, err := jvm.Answer(ctx, line)
	if err != nil {
		return err
	}
	part, err := read(text)
	if err != nil {
		return err
	}
	return view.Write(w, jvm.PID, part)
}

func classLoaders(text string) (view.Part, error) {
	type row struct {
		Class     *string `json:"class"`
		Address   *string `json:"address"`
		Parent    *string `json:"parent"`
		Classes   uint64  `json:"classes"`
		Committed uint64  `json:"committed_bytes"`
		Used      uint64  `json:"used_bytes"`
	}
	address := func(a uint64) *string {
		if a == 0 {
			return nil
		}
		return new(fmt.Sprintf("%#x", a))
	}
	loaders, err := report.ParseClassLoaders(text)
	var rows []row
	for _, l := range loaders.GetLoaders() {
		rows = append(rows, row{
			output.Optional(l.ClassName), address(l.Address), address(l.ParentAddress), l.Classes, l.CommittedBytes,
			l.UsedBytes,
		})
	}
	return view.List("loaders", rows), err
}

func finalizers(text string) (view.Part, error) {
	type row struct {
		Class     string `json:"class"`
		Instances uint64 `json:"instances"`
	}
	waiting, err := report.ParseFinalizers(text)
	var rows []row
	for _, r := range waiting.GetRows() {
		rows = append(rows, row{r.ClassName, r.Instances})
	}
	return view.List("classes", rows), err
}
