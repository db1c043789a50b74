package discover

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"os"
	"strconv"
	"strings"
)

// Descriptor is an open file, socket or the like.
type Descriptor struct {
	Number int
	// Target is as /proc words it: a path, "socket:[123]" or "anon_inode:[eventpoll]".
	Target string
	// Connection is nil unless it is a TCP socket.
	Connection *Connection
}

// Connection is a TCP socket.
type Connection struct {
	Local, Remote netip.AddrPort
	// PeerClosed is the state CLOSE_WAIT.
	Listens, PeerClosed bool
}

// Descriptors lists what the process has open.
func (p *Process) Descriptors() (descriptors []Descriptor, _ error) {
	list := func() error {
		entries, err := os.ReadDir(p.ProcPath("fd"))
		for _, entry := range entries {
			number, _ := strconv.Atoi(entry.Name())
			if target, err := os.Readlink(p.ProcPath("fd/" + entry.Name())); err == nil { // or it was just closed
				descriptors = append(descriptors, Descriptor{Number: number, Target: target})
			}
		}
		return err
	}
	err := list()
	if len(descriptors) == 0 { // as for openProc
		err = p.AsOwner(list)
	}
	version4, _ := p.readProc("net/tcp")
	version6, _ := p.readProc("net/tcp6")
	connections := parseConnections(version4 + version6)
	for i, d := range descriptors {
		descriptors[i].Connection = connections[d.Target]
	}
	return descriptors, err
}

// parseConnections names each as a descriptor's target does.
func parseConnections(table string) map[string]*Connection {
	const local, remote, state, inode = 1, 2, 3, 9
	const closeWait, listen = "08", "0A"
	connections := map[string]*Connection{}
	for line := range strings.Lines(table) {
		if f := strings.Fields(line); len(f) > inode {
			connections["socket:["+f[inode]+"]"] = &Connection{
				parseEndpoint(f[local]), parseEndpoint(f[remote]), f[state] == listen, f[state] == closeWait,
			}
		}
	}
	return connections
}

// parseEndpoint takes "0100007F:1F90", where the address is words in the machine's byte order.
func parseEndpoint(text string) netip.AddrPort {
	const wordDigits = 8
	digits, portDigits, _ := strings.Cut(text, ":")
	var bytes []byte
	for ; len(digits) >= wordDigits; digits = digits[wordDigits:] {
		word, _ := strconv.ParseUint(digits[:wordDigits], 16, 32)
		bytes = binary.NativeEndian.AppendUint32(bytes, uint32(word))
	}
	address, _ := netip.AddrFromSlice(bytes)
	port, _ := strconv.ParseUint(portDigits, 16, 16)
	return netip.AddrPortFrom(address.Unmap(), uint16(port))
}

// DescriptorLimit is 0 if it is not known.
func (p *Process) DescriptorLimit() (limit int) {
	limits, _ := p.readProc("limits")
	_, rest, _ := strings.Cut(limits, "Max open files")
	_, _ = fmt.Sscan(rest, &limit)
	return limit
}

// MemoryMap is the text of smaps.
func (p *Process) MemoryMap() (string, error) { return p.readProc("smaps") }
