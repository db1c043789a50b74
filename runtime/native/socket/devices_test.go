package socket

import (
	"fmt"
	"slices"
	"testing"
)

func TestIPv6AddressesComeInTheReverseOfTheKernelsTable(t *testing.T) {
	const table = `fe8000000000000000fc00fffe000001 1a 40 20 80     eth0
00000000000000000000000000000001 01 80 10 80       lo
not an address
fd000000000000000000000000000002 1a 30 00 82     eth0
`
	var got []string
	for _, d := range addIPv6(nil, table) {
		for _, b := range d.bindings {
			got = append(got, fmt.Sprint(d.name, " ", d.index, " ", b.prefix))
		}
	}
	want := []string{"lo 1 ::1/128", "eth0 26 fd00::2/48", "eth0 26 fe80::fc:ff:fe00:1/64"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzIPv6Table(f *testing.F) {
	f.Add("00000000000000000000000000000001 01 80 10 80       lo\n")
	f.Fuzz(func(t *testing.T, table string) {
		for _, d := range addIPv6(nil, table) {
			if len(d.bindings) == 0 || !d.bindings[0].prefix.Addr().IsValid() {
				t.Errorf("%s has no address", d.name)
			}
		}
	})
}
