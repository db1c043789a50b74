package socket

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"testing"

	"pgregory.net/rapid"
)

func TestEndpointsSurviveTheKernelsForm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.SampledFrom([]int{4, 16}).Draw(t, "size")
		ip, _ := netip.AddrFromSlice(rapid.SliceOfN(rapid.ByteMin(1), size, size).Draw(t, "ip"))
		want := endpoint{ip: ip, port: int(rapid.Uint16().Draw(t, "port"))}
		if ip.Is6() {
			want.scope = rapid.Uint32().Draw(t, "scope")
		}
		form := want.sockaddr(ip.Is6() || rapid.Bool().Draw(t, "mapped"))
		if got := form.endpoint(); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestEchoRequestsSumToAllOnes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sum := 0
		for rest := echoRequest(8, rapid.Uint32().Draw(t, "token")); len(rest) > 0; rest = rest[2:] {
			sum += int(binary.BigEndian.Uint16(rest))
		}
		if sum%0xffff != 0 {
			t.Fatalf("the words sum to %x", sum)
		}
	})
}

func TestAddressesComeOnceAndInThePreferredOrder(t *testing.T) {
	var found []netip.Addr
	for _, text := range []string{"::2", "::ffff:127.0.0.1", "::1", "127.0.0.1"} {
		found = append(found, netip.MustParseAddr(text))
	}
	for preference, want := range []string{"[127.0.0.1 ::2 ::1]", "[::2 ::1 127.0.0.1]", "[::2 127.0.0.1 ::1]"} {
		if got := fmt.Sprint(ordered(found, [...]int{1, -1, 0}[preference])); got != want {
			t.Errorf("preference %d: got %s, want %s", preference, got, want)
		}
	}
}
