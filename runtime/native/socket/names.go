package socket

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"govm/runtime/cc/nss"
	"govm/runtime/env"
	"govm/runtime/native/sys"
)

const unknownHost = "java/net/UnknownHostException"

func addressFactory(m env.Methods) {
	m.Add("isIPv6Supported()Z", askIPv6)
	m.Add("isIPv4Available()Z", func(*env.Thread, env.Args) env.Value {
		fd, err := newSocket(false, true, false)
		return env.Bool(err == nil && unix.Close(fd) == nil)
	})
}

func names4(m env.Methods) {
	addNames(m, "ip4")
	m.Add("isReachable0([BI[BI)Z", func(t *env.Thread, a env.Args) env.Value {
		to, from := endpoint{ip: ipOf(a.Ref(1))}, endpoint{ip: ipOf(a.Ref(3))}
		return isReachable(t, probe{to: to, from: from, hops: int(a.Int(4))}, a.Int(2))
	})
}

func names6(m env.Methods) {
	addNames(m, "ip")
	m.Add("lookupAllHostAddr("+stringType+"I)["+inetType, func(t *env.Thread, a env.Args) env.Value {
		const ipv4, ipv6, ipv4First, ipv6First = 1, 2, 4, 8
		family := map[int32]string{ipv4: "ip4", ipv6: "ip6"}[a.Int(2)&(ipv4|ipv6)]
		direction := map[int32]int{ipv4First: 1, ipv6First: -1}[a.Int(2)&(ipv4First|ipv6First)]
		return lookUp(t, a.Handle(1), cmp.Or(family, "ip"), direction)
	})
	m.Add("isReachable0([BII[BII)Z", func(t *env.Thread, a env.Args) env.Value {
		to := endpoint{ip: ipOf(a.Ref(1)), scope: uint32(max(0, a.Int(2)))}
		from := endpoint{ip: ipOf(a.Ref(4)), scope: uint32(max(0, a.Int(6)))}
		return isReachable(t, probe{to: to, from: from, hops: int(a.Int(5))}, a.Int(3))
	})
}

func isReachable(t *env.Thread, p probe, millis int32) env.Value {
	p.to.port, p.deadline = echoPort, time.Now().Add(time.Duration(millis)*time.Millisecond)
	reached, err := p.run(t)
	check(t, err)
	return env.Bool(reached)
}

// addNames adds the look-ups of hosts.
func addNames(m env.Methods, family string) {
	m.Add("getLocalHostName()"+stringType, func(t *env.Thread, _ env.Args) env.Value {
		name, _ := os.Hostname()
		return t.NewString(cmp.Or(name, "localhost")).Value()
	})
	m.Add("lookupAllHostAddr("+stringType+")["+inetType, func(t *env.Thread, a env.Args) env.Value {
		const preferIPv4, preferIPv6 = 0, 1
		direction := 0
		if preference := t.Class("java/net/InetAddress").FieldNamed("preferIPv6Address"); preference != nil {
			direction = map[int32]int{preferIPv4: 1, preferIPv6: -1}[t.GetField(preference, 0).Int()]
		}
		return lookUp(t, a.Handle(1), family, direction)
	})
	m.Add("getHostByAddr([B)"+stringType, func(t *env.Thread, a env.Args) env.Value {
		ip := ipOf(a.Ref(1))
		name, _ := sys.Once(t, func() (string, error) { return nss.HostName(ip), nil })
		if name == "" {
			t.Throw(unknownHost, "")
		}
		return t.NewString(name).Value()
	})
}

func lookUp(t *env.Thread, name env.Handle, family string, direction int) env.Value {
	host := t.PlatformString(name.Ref())
	found, err := sys.Once(t, func() ([]netip.Addr, error) { return nss.Addresses(family, host) })
	if err != nil {
		t.Throw(unknownHost, host+": "+err.Error())
	}
	found = ordered(found, direction)
	address := func(i int) env.Arg { return zoned(found[i]).inet(t, name) }
	return t.NewObjects("java/net/InetAddress", len(found), address).Value()
}

// ordered drops repeats, and puts IPv4 first if direction is positive, and IPv6 if it is negative.
func ordered(found []netip.Addr, direction int) (addresses []netip.Addr) {
	for _, ip := range found {
		if !slices.Contains(addresses, ip.Unmap()) {
			addresses = append(addresses, ip.Unmap())
		}
	}
	slices.SortStableFunc(addresses, func(a, b netip.Addr) int { return direction * (a.BitLen() - b.BitLen()) })
	return addresses
}

func zoned(ip netip.Addr) endpoint {
	if index, err := strconv.ParseUint(ip.Zone(), 10, 32); err == nil {
		return endpoint{ip: ip, scope: uint32(index)}
	}
	if ip.Zone() != "" {
		if link, err := net.InterfaceByName(ip.Zone()); err == nil {
			return endpoint{ip: ip, scope: uint32(link.Index)}
		}
	}
	return endpoint{ip: ip}
}

// resolverConfiguration's native is asked only when resolv.conf names no domain. C's resolver then takes the host's.
func resolverConfiguration(m env.Methods) {
	m.Add("fallbackDomain0()"+stringType, func(t *env.Thread, _ env.Args) env.Value {
		name, _ := os.Hostname()
		if _, domain, qualified := strings.Cut(name, "."); qualified {
			return t.NewString(domain).Value()
		}
		return env.Null
	})
}

// proxySelector finds no system proxies, which on Linux are known only to GNOME's C libraries.
func proxySelector(m env.Methods) { m.Add("init()Z", env.Constant(env.Bool(false))) }

func portRange(m env.Methods) {
	for i, method := range []string{"getLower0()I", "getUpper0()I"} {
		m.Add(method, func(*env.Thread, env.Args) env.Value {
			text, _ := os.ReadFile("/proc/sys/net/ipv4/ip_local_port_range")
			var ends [2]int
			if _, err := fmt.Sscan(string(text), &ends[0], &ends[1]); err != nil {
				return env.Int(-1)
			}
			return env.Int(ends[i])
		})
	}
}
