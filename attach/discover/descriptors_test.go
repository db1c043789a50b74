package discover

import (
	"net"
	"os"
	"slices"
	"testing"

	"govm/internal/must"
)

func TestDescriptorsKnowTheirConnections(t *testing.T) {
	listener := must.Get(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	self := must.Get(Status(os.Getpid()))
	descriptors := must.Get(self.Descriptors())
	if !slices.ContainsFunc(descriptors, func(d Descriptor) bool {
		return d.Connection != nil && d.Connection.Listens && d.Connection.Local.String() == listener.Addr().String()
	}) || self.DescriptorLimit() < len(descriptors) {
		t.Errorf("no %s in %v, or a limit of %d", listener.Addr(), descriptors, self.DescriptorLimit())
	}
}

func FuzzConnections(f *testing.F) {
	f.Add(" 0: 0100007F:1F90 00000000:0000 0A 0:0 0:0 0 0 0 4711 1\n")
	f.Fuzz(func(t *testing.T, table string) {
		for target, c := range parseConnections(table) {
			if c.Listens && c.PeerClosed {
				t.Errorf("%s has two states", target)
			}
		}
	})
}
