//go:build gateway && full

package relay

// ExpectTwoDrivers keeps the relay from waiting for the Gateway's plugin to listen.
func (s *Server) ExpectTwoDrivers() { s.sut.maxReadyDelay = 0 }
