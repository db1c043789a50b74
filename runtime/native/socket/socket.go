// Package socket holds the natives of networking and of selectable channels: sun.nio.ch, java.net, jdk.net and
// jdk.attach.
package socket

import (
	"golang.org/x/sys/unix"

	"govm/runtime/env"
	"govm/runtime/native/sys"
)

// Register adds the package's natives to the table.
func Register(table env.Natives) {
	table["sun/nio/ch/IOUtil"] = ioUtil
	table["sun/nio/ch/NativeThread"] = nativeThread
	table["sun/nio/ch/EPoll"] = epoll
	table["sun/nio/ch/EventFD"] = eventFD
	table["sun/nio/ch/PollSelectorImpl"] = pollSelector
	table["sun/nio/ch/Net"] = network
	table["sun/nio/ch/SocketDispatcher"] = socketDispatcher
	table["sun/nio/ch/UnixAsynchronousSocketChannelImpl"] = asynchronousSocket
	table["sun/nio/ch/DatagramChannelImpl"] = datagramChannel
	table["sun/nio/ch/DatagramDispatcher"] = datagramDispatcher
	table["sun/nio/ch/NativeSocketAddress"] = addressLayout
	table["sun/nio/ch/UnixDomainSockets"] = unixDomain
	table["sun/nio/ch/InheritedChannel"] = inheritedChannel
	table["sun/tools/attach/VirtualMachineImpl"] = attachClient
	table["jdk/net/LinuxSocketOptions"] = linuxOptions
	table["java/net/InetAddressImplFactory"] = addressFactory
	table["java/net/Inet4AddressImpl"] = names4
	table["java/net/Inet6AddressImpl"] = names6
	table[interfaceClass] = networkInterface
	table["sun/net/PortConfig"] = portRange
	table["sun/net/dns/ResolverConfigurationImpl"] = resolverConfiguration
	table["sun/net/spi/DefaultProxySelector"] = proxySelector
	table["sun/net/sdp/SdpSupport"] = socketsDirect
	table["java/net/PlainSocketImpl"] = plainSocket
	table["java/net/SocketInputStream"] = plainInput
	table["java/net/SocketOutputStream"] = plainOutput
	table["java/net/SocketCleanable"] = plainCleanable
	table["java/net/PlainDatagramSocketImpl"] = plainDatagram
	table["java/net/AbstractPlainSocketImpl"] = addReusePort
	table["java/net/AbstractPlainDatagramSocketImpl"] = addReusePort
	for _, name := range []string{
		"java/net/InetAddress", "java/net/Inet4Address", "java/net/Inet6Address", "java/net/DatagramPacket",
	} {
		table[name] = func(m env.Methods) { m.Empty("init()V") }
	}
}

const (
	fdType     = "Ljava/io/FileDescriptor;"
	inetType   = "Ljava/net/InetAddress;"
	stringType = "Ljava/lang/String;"

	portUnreachable = "java/net/PortUnreachableException"
)

// exceptionFor names the exception for a failure to bind or connect.
func exceptionFor(err error) string {
	switch sys.Errno(err) {
	case unix.EPROTO:
		return "java/net/ProtocolException"
	case unix.ECONNREFUSED, unix.ETIMEDOUT, unix.ENOTCONN:
		return "java/net/ConnectException"
	case unix.EHOSTUNREACH:
		return "java/net/NoRouteToHostException"
	case unix.EADDRINUSE, unix.EADDRNOTAVAIL, unix.EACCES:
		return "java/net/BindException"
	}
	return sys.SocketException
}

// check throws the exception that fits err, if it is not nil. It returns what a void native does.
func check(t *env.Thread, err error) env.Value {
	sys.Check(t, exceptionFor(err), err)
	return env.Void
}

// checkPlain is check for the calls that throw only SocketException.
func checkPlain(t *env.Thread, err error) env.Value {
	sys.Check(t, sys.SocketException, err)
	return env.Void
}

func addConstants[T ~int | ~uintptr](m env.Methods, values map[string]T) {
	for method, value := range values {
		m.Add(method, env.Constant(env.Int(int(value))))
	}
}

// hasOption returns a native that asks the kernel whether it knows a TCP socket's option.
func hasOption(level, name int) env.Native {
	return func(*env.Thread, env.Args) env.Value {
		fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
		if err == nil {
			_, err = unix.GetsockoptInt(fd, level, name)
			_ = unix.Close(fd)
		}
		return env.Bool(err == nil)
	}
}

func addReusePort(m env.Methods) {
	m.Add("isReusePortAvailable0()Z", hasOption(unix.SOL_SOCKET, unix.SO_REUSEPORT))
}
