//! Linux lists every socket with its user in `/proc/net`.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::net::{IpAddr, SocketAddr};

use super::{Account, Ends};

/// The kernel hands out a table in pieces, and can skip a row when others come and go meanwhile.
const READINGS: usize = 3;

pub(super) fn account_of(client: Ends) -> io::Result<Account> {
    for table in ["/proc/net/tcp", "/proc/net/tcp6"].repeat(READINGS) {
        let found = match File::open(table) {
            Ok(file) => find(BufReader::new(file), client)?,
            // A kernel without IPv6.
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        if let Some(account) = found {
            return Ok(account);
        }
    }
    Ok(Account::Unknown)
}

/// Under WSL, what comes from any Windows account arrives as root's or as nobody's.
pub(super) fn tells_every_account() -> bool {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy().to_lowercase();
    !release.contains("microsoft")
        && !release.contains("wsl")
        && File::open("/proc/net/tcp").is_ok()
}

fn find(table: impl BufRead, client: Ends) -> io::Result<Option<Account>> {
    for line in table.lines() {
        if let Some((_, account)) = row(&line?).filter(|(socket, _)| *socket == client) {
            return Ok(Some(account));
        }
    }
    Ok(None)
}

fn row(line: &str) -> Option<(Ends, Account)> {
    let fields: Vec<&str> = line.split_ascii_whitespace().collect();
    let [_, local, remote, _, _, _, _, uid, _, inode, ..] = fields[..] else {
        return None;
    };
    // A socket that its process has closed has no inode, and can show root as its user.
    let account = match inode {
        "0" => Account::Unknown,
        _ => Account::with_uid(uid.parse().ok()?),
    };
    Some((Ends::new(address(local)?, address(remote)?), account))
}

/// `0100007F:1D32`: the address's bytes are printed as 32-bit numbers of the machine's byte order.
fn address(field: &str) -> Option<SocketAddr> {
    let (host, port) = field.split_once(':')?;
    let mut bytes = Vec::with_capacity(16);
    for start in (0..host.len()).step_by(8) {
        let word = u32::from_str_radix(host.get(start..start + 8)?, 16).ok()?;
        bytes.extend(word.to_ne_bytes());
    }
    let host = match <[u8; 4]>::try_from(&bytes[..]) {
        Ok(short) => IpAddr::from(short),
        Err(_) => IpAddr::from(<[u8; 16]>::try_from(&bytes[..]).ok()?),
    };
    Some((host, u16::from_str_radix(port, 16).ok()?).into())
}

#[cfg(test)]
mod tests {
    use std::net::{Shutdown, TcpListener, TcpStream};

    use super::*;

    #[test]
    fn knows_its_own_socket_also_when_that_has_finished_sending() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = listener.local_addr().unwrap();
        let client = TcpStream::connect(server).unwrap();
        let (_accepted, peer) = listener.accept().unwrap();
        let socket = Ends::new(peer, server);
        assert_eq!(account_of(socket).unwrap(), Account::Trusted);
        client.shutdown(Shutdown::Write).unwrap();
        assert_eq!(account_of(socket).unwrap(), Account::Trusted);
    }

    #[cfg(target_endian = "little")]
    #[test]
    fn reads_the_clients_row_and_no_other() {
        let table = "\
  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode
   0: 0100007F:1D32 0100007F:C001 01 00000000:00000000 00:00000000 00000000     0        0 901 1
   1: 0200007F:C001 0100007F:1D32 01 00000000:00000000 00:00000000 00000000     0        0 902 1
   2: 0100007F:C001 0100007F:1D32 01 00000000:00000000 00:00000000 00000000 61234        0 903 1
   3: 0100007F:C002 0100007F:1D32 05 00000000:00000000 03:00001770 00000000     0        0 0 3
   4: 0100007F:C003 0100007F:1D32 01 00000000:00000000 00:00000000 00000000     0        0 904 1
   5: 0000000000000000FFFF00000100007F:C004 0000000000000000FFFF00000100007F:1D32 01 0:0 0:0 0 61234 0 905 1";
        for (port, account) in [
            (0xC001, Some(Account::Other)),
            (0xC002, Some(Account::Unknown)),
            (0xC003, Some(Account::Trusted)),
            (0xC004, Some(Account::Other)),
            (0xC005, None),
        ] {
            let client = Ends::new(([127, 0, 0, 1], port), ([127, 0, 0, 1], 7474));
            assert_eq!(find(table.as_bytes(), client).unwrap(), account, "{port:X}");
        }
    }
}
