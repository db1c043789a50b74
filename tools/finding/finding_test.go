package finding

import (
	"strings"
	"testing"

	"govm/tools/page"
)

func TestAPathKeepsItsColumnsInAPage(t *testing.T) {
	p := page.New("", "")
	Show(p, []Finding{{Evidence: []string{"Path:", "  .a  -> B"}, Try: []string{"less"}}})
	if got := string(p.Bytes()); !strings.Contains(got, "<p>Path:</p><pre>  .a  -&gt; B\nTry: less</pre>") {
		t.Error(got)
	}
}
