package socket

import (
	"encoding/binary"
	"net/netip"
	"os"
	"strings"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/native/sys"
)

const inet6Holder = "java/net/Inet6Address$Inet6AddressHolder"

var (
	inetHolder = env.RefField{Class: "java/net/InetAddress", Name: "holder"}
	inetNumber = env.Field[int32]{Class: "java/net/InetAddress$InetAddressHolder", Name: "address"}

	inet6Part         = env.RefField{Class: "java/net/Inet6Address", Name: "holder6"}
	inet6Bytes        = env.RefField{Class: inet6Holder, Name: "ipaddress"}
	inet6Scope        = env.Field[uint32]{Class: inet6Holder, Name: "scope_id"}
	inet6Interface    = env.RefField{Class: inet6Holder, Name: "scope_ifname"}
	inet6HasInterface = env.Field[bool]{Class: inet6Holder, Name: "scope_ifname_set"}

	// ipv6Choice is nil until the first question.
	ipv6Choice atomic.Pointer[bool]
)

// usesIPv6 reports whether the system has IPv6 and the user has not turned it off. Sockets then serve both families.
func usesIPv6(t *env.Thread) bool {
	if ipv6Choice.Load() == nil {
		addresses, _ := os.ReadFile(ipv6Table)
		// Not through System, as the first to ask may be code that a security manager keeps from reading properties.
		properties := t.Handle(t.GetField(t.Static("java/lang/System", "props"), 0).Ref())
		key := t.NewString("java.net.preferIPv4Stack")
		preference := t.CallVirtual(properties, "getProperty", "("+stringType+")"+stringType, key).Ref()
		declined := preference != 0 && strings.EqualFold(t.String(preference), "true")
		ipv6Choice.CompareAndSwap(nil, new(len(addresses) > 0 && !declined))
	}
	return *ipv6Choice.Load()
}

// endpoint is an Internet socket's address.
type endpoint struct {
	ip    netip.Addr
	scope uint32
	port  int
}

func ipv4(number int32) (bytes [4]byte) {
	binary.BigEndian.PutUint32(bytes[:], uint32(number))
	return bytes
}

func ipv4Number(bytes [4]byte) int32 { return int32(binary.BigEndian.Uint32(bytes[:])) }

// ipOf reads a byte[] of 4 or 16 bytes; null gives the invalid address.
func ipOf(bytes heap.Ref) netip.Addr {
	ip, _ := netip.AddrFromSlice([]byte(sys.Bytes(bytes)))
	return ip
}

// endpointOf reads an InetAddress.
func endpointOf(t *env.Thread, inet heap.Ref, port int32) endpoint {
	if class.Of(t.NonNull(inet)).Name != inet6Part.Class {
		return endpoint{ip: netip.AddrFrom4(ipv4(*inetNumber.At(inetHolder.Get(t, inet)))), port: int(port)}
	}
	holder := inet6Part.Get(t, inet)
	return endpoint{ipOf(inet6Bytes.Get(t, holder)), *inet6Scope.At(holder), int(port)}
}

// inet makes an InetAddress. The host's name may be null.
func (e endpoint) inet(t *env.Thread, host env.Handle) env.Handle {
	if e.ip.Is4() {
		return t.New("java/net/Inet4Address", "("+stringType+"I)V", host, env.Int(ipv4Number(e.ip.As4())))
	}
	scope := int32(e.scope)
	if scope == 0 {
		scope = -1
	}
	return t.New(inet6Part.Class, "("+stringType+"[BI)V", host, t.NewBytes(e.ip.AsSlice()), env.Int(scope))
}

// sockaddr is an address in the kernel's form. Go's own forms cost an allocation, and a call more in accept.
type sockaddr struct {
	raw  unix.RawSockaddrAny
	size uint32
}

func (s *sockaddr) inet4() *unix.RawSockaddrInet4 {
	return (*unix.RawSockaddrInet4)(unsafe.Pointer(&s.raw))
}
func (s *sockaddr) inet6() *unix.RawSockaddrInet6 {
	return (*unix.RawSockaddrInet6)(unsafe.Pointer(&s.raw))
}
func (s *sockaddr) port() []byte { return (*[2]byte)(unsafe.Pointer(&s.inet4().Port))[:] }

// sockaddr converts for a socket of the given family.
func (e endpoint) sockaddr(ipv6 bool) (s sockaddr) {
	if ipv6 {
		*s.inet6(), s.size = unix.RawSockaddrInet6{Family: unix.AF_INET6, Scope_id: e.scope}, unix.SizeofSockaddrInet6
		if !e.ip.IsUnspecified() {
			s.inet6().Addr = e.ip.As16()
		}
	} else {
		*s.inet4(), s.size = unix.RawSockaddrInet4{Family: unix.AF_INET, Addr: e.ip.As4()}, unix.SizeofSockaddrInet4
	}
	binary.BigEndian.PutUint16(s.port(), uint16(e.port))
	return s
}

// target converts an InetAddress for a socket that was made with the same preference.
func target(t *env.Thread, inet heap.Ref, port int32, preferIPv6 bool) sockaddr {
	e := endpointOf(t, inet, port)
	if e.ip.Is6() && !usesIPv6(t) {
		t.Throw(sys.SocketException, "Protocol family unavailable")
	}
	return e.sockaddr(e.ip.Is6() || preferIPv6 && usesIPv6(t))
}

func (s *sockaddr) endpoint() endpoint {
	port := int(binary.BigEndian.Uint16(s.port()))
	if s.raw.Addr.Family == unix.AF_INET6 {
		return endpoint{netip.AddrFrom16(s.inet6().Addr).Unmap(), s.inet6().Scope_id, port}
	}
	return endpoint{ip: netip.AddrFrom4(s.inet4().Addr), port: port}
}

func (s *sockaddr) inet(t *env.Thread) env.Handle { return s.endpoint().inet(t, env.Handle{}) }

// give makes the call, bind or connect, that takes s.
func (s *sockaddr) give(t *env.Thread, trap uintptr, fd int) (err error) {
	t.Blocked(func() {
		err = sys.Failure(unix.Syscall(trap, uintptr(fd), uintptr(unsafe.Pointer(&s.raw)), uintptr(s.size)))
	})
	return err
}

// take makes the call that fills s: getsockname, getpeername or accept4.
func (s *sockaddr) take(trap uintptr, fd int) (int, error) {
	s.size = unix.SizeofSockaddrAny
	return sys.Result(unix.Syscall6(trap, uintptr(fd),
		uintptr(unsafe.Pointer(&s.raw)), uintptr(unsafe.Pointer(&s.size)), unix.SOCK_CLOEXEC, 0, 0))
}

// nameOf returns the socket's own address or its peer's, as trap says.
func nameOf(t *env.Thread, trap uintptr, fd int) (s sockaddr) {
	_, err := s.take(trap, fd)
	check(t, err)
	return s
}

func addressLayout(m env.Methods) {
	var four unix.RawSockaddrInet4
	var six unix.RawSockaddrInet6
	addConstants(m, map[string]uintptr{
		"AFINET()I": unix.AF_INET, "AFINET6()I": unix.AF_INET6,
		"sizeofSockAddr4()I": unsafe.Sizeof(four), "sizeofSockAddr6()I": unsafe.Sizeof(six),
		"sizeofFamily()I": unsafe.Sizeof(four.Family), "offsetFamily()I": unsafe.Offsetof(four.Family),
		"offsetSin4Port()I": unsafe.Offsetof(four.Port), "offsetSin4Addr()I": unsafe.Offsetof(four.Addr),
		"offsetSin6Port()I": unsafe.Offsetof(six.Port), "offsetSin6Addr()I": unsafe.Offsetof(six.Addr),
		"offsetSin6ScopeId()I": unsafe.Offsetof(six.Scope_id), "offsetSin6FlowInfo()I": unsafe.Offsetof(six.Flowinfo),
	})
}
