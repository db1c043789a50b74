package nss

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/runtime/cc"
)

// addressInfo is C's struct addrinfo.
type addressInfo struct {
	flags, family, socketType, _ int32
	_                            uint32
	address, _, next             uintptr
}

// Addresses finds a host's addresses of the family "ip", "ip4" or "ip6". An error has gai_strerror's text.
func Addresses(family, host string) ([]netip.Addr, error) {
	if !cc.Available() {
		return addressesByGo(family, host)
	}
	const canonicalName = 2
	hints := addressInfo{flags: canonicalName, socketType: unix.SOCK_STREAM}
	hints.family = map[string]int32{"ip4": unix.AF_INET, "ip6": unix.AF_INET6}[family]
	var list uintptr
	status := cc.Call(cc.Default.Lookup("getaddrinfo"),
		uintptr(cc.CString(host)), 0, uintptr(unsafe.Pointer(&hints)), uintptr(unsafe.Pointer(&list)))
	if int32(status) != 0 {
		return nil, errors.New(cc.GoString(cc.Call(cc.Default.Lookup("gai_strerror"), status)))
	}
	defer cc.Call(cc.Default.Lookup("freeaddrinfo"), list)
	var found []netip.Addr
	for next := list; next != 0; {
		info := (*addressInfo)(unsafe.Pointer(next))
		found = append(found, info.ip())
		next = info.next
	}
	return found, nil
}

func (info *addressInfo) ip() netip.Addr {
	if info.family == unix.AF_INET {
		return netip.AddrFrom4((*unix.RawSockaddrInet4)(unsafe.Pointer(info.address)).Addr)
	}
	raw := (*unix.RawSockaddrInet6)(unsafe.Pointer(info.address))
	if raw.Scope_id == 0 {
		return netip.AddrFrom16(raw.Addr)
	}
	return netip.AddrFrom16(raw.Addr).WithZone(strconv.Itoa(int(raw.Scope_id)))
}

func addressesByGo(family, host string) ([]netip.Addr, error) {
	found, err := net.DefaultResolver.LookupNetIP(context.Background(), family, host)
	if failure, ok := errors.AsType[*net.DNSError](err); ok && !failure.IsNotFound {
		return nil, errors.New("Temporary failure in name resolution")
	} else if err != nil {
		return nil, errors.New("Name or service not known")
	}
	return found, nil
}

// HostName finds the name of an address, or returns "".
func HostName(ip netip.Addr) string {
	if !cc.Available() {
		if names, _ := net.LookupAddr(ip.String()); len(names) > 0 {
			return strings.TrimSuffix(names[0], ".")
		}
		return ""
	}
	address := unsafe.Pointer(&unix.RawSockaddrInet6{Family: unix.AF_INET6, Addr: ip.As16()})
	size := uintptr(unix.SizeofSockaddrInet6)
	if ip.Is4() {
		address = unsafe.Pointer(&unix.RawSockaddrInet4{Family: unix.AF_INET, Addr: ip.As4()})
		size = unix.SizeofSockaddrInet4
	}
	const nameRequired = 8
	var name [1025]byte
	status := cc.Call(cc.Default.Lookup("getnameinfo"),
		uintptr(address), size, uintptr(unsafe.Pointer(&name)), uintptr(len(name)), 0, 0, nameRequired)
	if int32(status) != 0 {
		return ""
	}
	return unix.ByteSliceToString(name[:])
}
