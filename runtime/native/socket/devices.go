package socket

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// device is a network interface that has an address. An alias such as eth0:1 is a child of its device.
type device struct {
	name     string
	index    int
	bindings []binding
	children []*device
}

type binding struct {
	prefix    netip.Prefix
	broadcast netip.Addr // invalid if there is none
}

func (d *device) has(address netip.Addr) bool {
	return slices.ContainsFunc(d.bindings, func(b binding) bool { return b.prefix.Addr() == address })
}

// listDevices gives devices and addresses in the order in which Java programs have always seen them: the reverse of
// the kernel's list for IPv4 followed by its list for IPv6.
func listDevices(withIPv6 bool) ([]*device, error) {
	devices, err := listIPv4()
	if err != nil || !withIPv6 {
		return devices, err
	}
	table, err := os.ReadFile(ipv6Table)
	if errors.Is(err, fs.ErrNotExist) {
		return devices, nil
	}
	return addIPv6(devices, string(table)), err
}

// ipv6Table has a line for each address. Its order comes from a hash table, and is not netlink's.
const ipv6Table = "/proc/net/if_inet6"

func addIPv6(devices []*device, table string) []*device {
	for line := range strings.Lines(table) {
		var raw []byte
		var index, prefixBits, scope, flags int
		var name string
		_, err := fmt.Sscanf(line, "%x %x %x %x %x %s", &raw, &index, &prefixBits, &scope, &flags, &name)
		if address, valid := netip.AddrFromSlice(raw); valid && err == nil {
			addBinding(&devices, name, index, binding{prefix: netip.PrefixFrom(address, prefixBits)})
		}
	}
	return devices
}

// listIPv4 asks netlink, since Go's library drops aliases and broadcast addresses.
func listIPv4() (devices []*device, err error) {
	links, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	table, err := syscall.NetlinkRIB(unix.RTM_GETADDR, unix.AF_INET)
	if err != nil {
		return nil, err
	}
	messages, err := syscall.ParseNetlinkMessage(table)
	if err != nil {
		return nil, err
	}
	for _, message := range messages {
		var header unix.IfAddrmsg
		if message.Header.Type != unix.RTM_NEWADDR {
			continue
		}
		if _, err := binary.Decode(message.Data, binary.NativeEndian, &header); err != nil {
			return nil, err
		}
		at := slices.IndexFunc(links, func(link net.Interface) bool { return link.Index == int(header.Index) })
		if at < 0 || header.Family != unix.AF_INET {
			continue
		}
		attributes, err := syscall.ParseNetlinkRouteAttr(&message)
		if err != nil {
			return nil, err
		}
		link := links[at]
		bound, label := describeAddress(attributes, int(header.Prefixlen), link.Flags&net.FlagBroadcast != 0)
		parent := addBinding(&devices, link.Name, link.Index, bound)
		if strings.Contains(label, ":") {
			addBinding(&parent.children, label, link.Index, bound)
		}
	}
	return devices, nil
}

func describeAddress(
	attributes []syscall.NetlinkRouteAttr, prefixBits int, broadcasts bool,
) (bound binding, label string) {
	var local netip.Addr
	for _, attribute := range attributes {
		address, _ := netip.AddrFromSlice(attribute.Value)
		switch kind := attribute.Attr.Type; {
		case kind == unix.IFA_LOCAL, kind == unix.IFA_ADDRESS && !local.IsValid():
			local = address
		case kind == unix.IFA_BROADCAST && broadcasts:
			bound.broadcast = address
		case kind == unix.IFA_LABEL:
			label = unix.ByteSliceToString(attribute.Value)
		}
	}
	if broadcasts && local.Is4() && !bound.broadcast.IsValid() {
		bound.broadcast = netip.IPv4Unspecified()
	}
	bound.prefix = netip.PrefixFrom(local, prefixBits)
	return bound, label
}

func addBinding(devices *[]*device, name string, index int, bound binding) *device {
	at := slices.IndexFunc(*devices, func(d *device) bool { return d.name == name })
	if at < 0 {
		*devices, at = slices.Insert(*devices, 0, &device{name: name, index: index}), 0
	}
	d := (*devices)[at]
	d.bindings = slices.Insert(d.bindings, 0, bound)
	return d
}
