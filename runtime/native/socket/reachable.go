package socket

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/rand/v2"
	"time"

	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

const echoPort = 7

// probe is InetAddress.isReachable: an ICMP echo for a privileged process, else a connection to the echo port.
type probe struct {
	to, from endpoint // from may be invalid
	hops     int      // 0 for the default
	deadline time.Time
}

// icmp is what differs between the families.
type icmp struct {
	family, protocol, level, hopsOption int
	request, reply                      byte
}

func (p probe) run(t *env.Thread) (bool, error) {
	kind := icmp{unix.AF_INET, unix.IPPROTO_ICMP, unix.IPPROTO_IP, unix.IP_TTL, 8, 0}
	if p.to.ip.Is6() {
		kind = icmp{unix.AF_INET6, unix.IPPROTO_ICMPV6, unix.IPPROTO_IPV6, unix.IPV6_UNICAST_HOPS, 128, 129}
	}
	const flags = unix.SOCK_CLOEXEC | unix.SOCK_NONBLOCK
	fd, err := unix.Socket(kind.family, unix.SOCK_RAW|flags, kind.protocol)
	privileged := err == nil
	if !privileged {
		if fd, err = unix.Socket(kind.family, unix.SOCK_STREAM|flags, 0); err != nil {
			return false, err
		}
	}
	defer unix.Close(fd)
	if p.hops > 0 {
		err = setOption(fd, kind.level, kind.hopsOption, p.hops)
	}
	if p.from.ip.IsValid() {
		local := p.from.sockaddr(p.from.ip.Is6())
		err = cmp.Or(err, local.give(t, unix.SYS_BIND, fd))
	}
	if err != nil {
		return false, err
	}
	remote := p.to.sockaddr(p.to.ip.Is6())
	if err = remote.give(t, unix.SYS_CONNECT, fd); privileged && err == nil {
		return p.ping(t, fd, kind), nil
	}
	if sys.Errno(err) == unix.EINPROGRESS {
		if err = unix.ETIMEDOUT; readyBy(t, fd, unix.POLLOUT, p.deadline) {
			err = connectOutcome(fd)
		}
	}
	return err == nil || sys.Errno(err) == unix.ECONNREFUSED, nil // a refusal comes from the host too
}

func readyBy(t *env.Thread, fd int, events int16, deadline time.Time) bool {
	for {
		if came, err := await(t, fd, events, millisUntil(deadline)); sys.Errno(err) != unix.EINTR {
			return came != 0
		}
	}
}

// millisUntil rounds up, so that a wait never ends early.
func millisUntil(deadline time.Time) int64 {
	return max(0, (time.Until(deadline) + time.Millisecond - 1).Milliseconds())
}

// ping asks once a second on a connected raw socket.
func (p probe) ping(t *env.Thread, fd int, kind icmp) bool {
	request := echoRequest(kind.request, rand.Uint32())
	for first := true; first || time.Now().Before(p.deadline); first = false {
		_, _ = unix.Write(fd, request) // a failure shows as no reply
		for until := time.Now().Add(min(time.Second, time.Until(p.deadline))); readyBy(t, fd, unix.POLLIN, until); {
			var packet [128]byte
			n, _ := unix.Read(fd, packet[:])
			// An IPv4 packet comes with its header, so the message is found from the end.
			if at := n - len(request); at >= 0 && packet[at] == kind.reply && bytes.Equal(packet[at+4:n], request[4:]) {
				return true
			}
		}
	}
	return false
}

// echoRequest fills in IPv4's checksum, which the kernel replaces for IPv6.
func echoRequest(kind byte, token uint32) []byte {
	sum := uint32(kind)<<8 + token>>16 + token&0xffff
	for sum > 0xffff {
		sum = sum>>16 + sum&0xffff
	}
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint16([]byte{kind, 0}, ^uint16(sum)), token)
}
