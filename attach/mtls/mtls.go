// Package mtls reads the certificates with which gojstatd and the tools prove themselves to each other.
// Each side has a folder with the files of a Kubernetes TLS secret: tls.crt, tls.key and ca.crt.
package mtls

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// The variables that a tool reads.
const (
	// FolderVariable names the client's folder, in place of govm/tls in the user's configuration folder.
	FolderVariable = "GOVM_TLS"
	// NameVariable is the name to expect in the server's certificate, in place of the host that was dialled.
	NameVariable = "GOVM_TLS_NAME"
)

// Client returns the settings of a tool. It trusts the folder's authority alone.
func Client() (*tls.Config, error) {
	folder := os.Getenv(FolderVariable)
	if folder == "" {
		home, err := os.UserConfigDir()
		if err != nil {
			return nil, fmt.Errorf("set %s: %w", FolderVariable, err)
		}
		folder = filepath.Join(home, "govm", "tls")
	}
	config, err := load(folder)
	if err != nil {
		return nil, fmt.Errorf("gojstatd needs mutual TLS: %w; set %s to a folder with ca.crt, tls.crt and tls.key",
			err, FolderVariable)
	}
	config.ServerName = os.Getenv(NameVariable)
	return config, nil
}

// Server returns settings that admit only clients of the folder's authority. The files are read again for each
// connection, so a renewal needs no restart.
func Server(folder string) (*tls.Config, error) {
	config, err := load(folder)
	if err == nil {
		config.GetConfigForClient = func(*tls.ClientHelloInfo) (*tls.Config, error) { return load(folder) }
	}
	return config, err
}

func load(folder string) (*tls.Config, error) {
	var files [3][]byte
	for i, name := range [...]string{"ca.crt", "tls.crt", "tls.key"} {
		content, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			return nil, err
		}
		files[i] = bytes.TrimPrefix(content, []byte("\ufeff"))
	}
	authority := x509.NewCertPool()
	if !authority.AppendCertsFromPEM(files[0]) {
		return nil, errors.New(filepath.Join(folder, "ca.crt") + " holds no PEM certificate")
	}
	own, err := tls.X509KeyPair(files[1], files[2])
	if err != nil {
		return nil, fmt.Errorf("tls.crt and tls.key in %s: %w", folder, err)
	}
	return &tls.Config{
		MinVersion: tls.VersionTLS13, Certificates: []tls.Certificate{own}, RootCAs: authority,
		ClientCAs: authority, ClientAuth: tls.RequireAndVerifyClientCert,
		SessionTicketsDisabled: true,
	}, nil
}
