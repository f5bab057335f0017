#include "session/session.h"

#include <sys/random.h>

#include "base/log.h"
#include "base/prefetch.h"
#include "commands/ddl.h"
#include "runtime/fibers/fiber.h"

namespace throngdb::inline session_layer {
namespace {

template <typename T>
T Random() {
  T bits{};
  if (getrandom(&bits, sizeof bits, 0) != sizeof bits) {
    throw Error(sqlstate::kSystemError, "could not generate random bytes");
  }
  return bits;
}

}  // namespace

Session::Session(Instance& instance, Instance::WorkerState& worker, Client& client,
                 const Route& route, int32_t pid)
    : transaction_(instance.store(), pid),
      catalog_(instance.catalog(), transaction_, pid),
      settings_(worker.settings, statement_, block_),
      log_(statement_, settings_.values(), activity_, worker.statistics),
      output_(client, transaction_, settings_.values(), activity_, log_),
      statement_({catalog_, instance.registry(), instance.statistics(), settings_.values(),
                  routines_, output_}),
      commands_({statement_, settings_, block_, signals_, routines_, output_}),
      plans_(statement_, worker.plans),
      portals_(statement_),
      notifications_(instance.notifications(), client, statement_),
      block_(
          statement_, settings_.values(), output_,
          TransactionParts(DeferredChecksPart(statement_), portals_, TemporaryTablesPart(commands_),
                           RowsPart(transaction_), CatalogPart(catalog_), notifications_, settings_,
                           SharedSnapshots(instance.snapshot_exports(), statement_),
                           TransactionTimer(client))),
      opener_(statement_, portals_, worker.workspaces, prepared_, plans_, activity_.text),
      runner_(statement_, portals_, block_, output_, reports_, utilities_, routines_),
      query_parts_{cycle_,       statement_, block_,    output_,  activity_.text,    log_,
                   worker.plans, plans_,     prepared_, portals_, worker.workspaces, opener_,
                   runner_},
      cycle_({client, output_, statement_, block_, settings_, worker.settings, notifications_,
              activity_, log_}),
      reports_(statement_, portals_, prepared_, settings_),
      utilities_(commands_, block_, settings_, portals_, prepared_, plans_, notifications_),
      nested_({statement_, plans_, worker.plans.by_text(), opener_, reports_, utilities_, routines_,
               block_, settings_, client.interrupts()}),
      routines_(
          {statement_, nested_, portals_, settings_.values(), worker.workspaces, worker.routines}),
      signals_(instance.backends(), statement_),
      listings_({instance, statement_, activity_, settings_, block_, prepared_, portals_}, route),
      instance_(instance),
      secret_(Random<int32_t>()) {
  Context& context = statement_.context();
  context.random_state = Random<uint64_t>();
  context.names = &SystemObjectNames();
  context.attachments.Add(*this);
  context.attachments.Add<ActivitySources>(listings_);
}

Session::Session(Instance& instance, Client& client, const SessionRequest& request)
    : Session(instance, instance.worker_state(), client, request.route,
              instance.backends().NewPid()) {
  Role role = Authorize(request);
  block_.CountIn(instance.worker_state().statistics.TransactionsOf(catalog_.view().database()));
  settings_.LogIn(role, request.settings, request.is_server);
  if (request.is_server) role.superuser = true;  // No limit on connections applies.
  if (request.takes_reserved_socket && !role.superuser) throw ConnectionsReserved();
  const auto& database = catalog_.view().Get<Database>(catalog_.view().database());
  instance.backends().Add(
      statement_.pid(),
      {&listings_, &client, CurrentWorkerIndex(), secret_, role.oid, database.oid}, role, database);
  is_logged_in_ = true;
}

Session::~Session() {
  if (!is_logged_in_) return;
  const DeferInterrupts defer;
  block_.Rollback();
  portals_.CloseNamed();
  if (catalog_.temporary_schema() != 0) {
    try {
      block_.BeginImplicit();
      block_.SetModes({.read_only = false});
      DropTemporaryObjects(commands_);
      block_.CommitImplicit();
    } catch (const Error& error) {
      Log(LogLevel::kWarning, "temporary tables stay until the next start: {}", error.what());
      block_.Rollback();
    }
  }
  instance_.backends().Remove(statement_.pid());
}

const Role& Session::Authorize(const SessionRequest& request) {
  const auto find_role = [&](const CatalogView& view) -> const Role& {
    if (request.is_server) return view.Get<Role>(kBootstrapRole);
    const Role* role = view.FindRole(request.user);
    if (role == nullptr || !role->login) {
      throw Error(sqlstate::kInvalidAuthorizationSpecification, "role \"{}\" {}", request.user,
                  role == nullptr ? "does not exist" : "is not permitted to log in");
    }
    return *role;
  };
  find_role(instance_.catalog().Newest(0));  // A bad user is reported before a bad database.
  catalog_.Connect(request.database, request.is_server);
  const Role& role = find_role(catalog_.Refresh());
  activity_.login_role = role.oid;
  statement_.SetRoles(role.oid, role.oid);
  if (request.is_server) return role;
  if ((statement_.access().Held(catalog_.view().Get<Database>(catalog_.view().database())) &
       privilege::kConnect) == 0) {
    throw Error(sqlstate::kInsufficientPrivilege, "permission denied for database \"{}\"",
                request.database)
        .Detail("User does not have CONNECT privilege.");
  }
  return role;
}

void Session::Prefetch() const {
  const auto* first = reinterpret_cast<const char*>(this);
  PrefetchBytes(first, reinterpret_cast<const char*>(&reports_) - first);
}

}  // namespace throngdb::inline session_layer
