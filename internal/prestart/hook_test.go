//go:build !cgo

package prestart

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"testing"
)

func TestGoVariablesAreHiddenFromGoAlone(t *testing.T) {
	if os.Getenv("CHILD") != "" {
		fmt.Printf("%q %q %v", os.Environ(), Environ(), runtime.GOMAXPROCS(0) == 777)
		os.Exit(0)
	}
	for _, test := range []struct {
		given, seenByGo []string
		obeyed          bool
	}{
		{
			given:    []string{"GOMEMLIMIT=2G", "GOMAXPROCS=777", "GOGCX=1", "GOGC=", "CHILD=1", "GODEBUG=inittrace=1"},
			seenByGo: []string{"GOGCX=1", "CHILD=1"},
		},
		{
			given:    []string{"CHILD=1", "GOMAXPROCS=777", keepVariable},
			seenByGo: []string{"CHILD=1", "GOMAXPROCS=777", keepVariable},
			obeyed:   true,
		},
	} {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = test.given
		got, err := child.CombinedOutput()
		if want := fmt.Sprintf("%q %q %v", test.seenByGo, test.given, test.obeyed); err != nil || string(got) != want {
			t.Errorf("got %s, %v\nwant %s", got, err, want)
		}
	}
}
