// The catalogs of kinds of object that cannot be created here. Clients query them all the same.
#include "system/relation.h"

namespace throngdb::system {
namespace {

constexpr Relation kEmptyCatalogs[] = {
    {2602, "pg_amop", nullptr,
     "oid oid, amopfamily oid, amoplefttype oid, amoprighttype oid, amopstrategy int2, "
     "amoppurpose char, amopopr oid, amopmethod oid, amopsortfamily oid"},
    {2603, "pg_amproc", nullptr,
     "oid oid, amprocfamily oid, amproclefttype oid, amprocrighttype oid, amprocnum int2, "
     "amproc regproc"},
    {2607, "pg_conversion", nullptr,
     "oid oid, conname name, connamespace oid, conowner oid, conforencoding int4, "
     "contoencoding int4, conproc regproc, condefault bool"},

    {3466, "pg_event_trigger", nullptr,
     "oid oid, evtname name, evtevent name, evtowner oid, evtfoid oid, evtenabled char, "
     "evttags _text"},
    {2328, "pg_foreign_data_wrapper", nullptr,
     "oid oid, fdwname name, fdwowner oid, fdwhandler oid, fdwvalidator oid, fdwacl _aclitem, "
     "fdwoptions _text"},
    {1417, "pg_foreign_server", nullptr,
     "oid oid, srvname name, srvowner oid, srvfdw oid, srvtype text, srvversion text, "
     "srvacl _aclitem, srvoptions _text"},
    {3118, "pg_foreign_table", nullptr, "ftrelid oid, ftserver oid, ftoptions _text"},
    {2613, "pg_largeobject", nullptr, "loid oid, pageno int4, data bytea"},
    {2995, "pg_largeobject_metadata", nullptr, "oid oid, lomowner oid, lomacl _aclitem"},
    {2753, "pg_opfamily", nullptr,
     "oid oid, opfmethod oid, opfname name, opfnamespace oid, opfowner oid"},
    {6243, "pg_parameter_acl", nullptr, "oid oid, parname text, paracl _aclitem"},
    {12018, "pg_policies", nullptr,
     "schemaname name, tablename name, policyname name, permissive text, roles _name, cmd text, "
     "qual text, with_check text"},
    {3256, "pg_policy", nullptr,
     "oid oid, polname name, polrelid oid, polcmd char, polpermissive bool, polroles _oid, "
     "polqual pg_node_tree, polwithcheck pg_node_tree"},
    {12090, "pg_prepared_xacts", nullptr,
     "transaction xid, gid text, prepared timestamptz, owner name, database name"},
    {6104, "pg_publication", nullptr,
     "oid oid, pubname name, pubowner oid, puballtables bool, pubinsert bool, pubupdate bool, "
     "pubdelete bool, pubtruncate bool, pubviaroot bool"},
    {6237, "pg_publication_namespace", nullptr, "oid oid, pnpubid oid, pnnspid oid"},
    {6106, "pg_publication_rel", nullptr,
     "oid oid, prpubid oid, prrelid oid, prqual pg_node_tree, prattrs int2vector"},
    {12068, "pg_publication_tables", nullptr,
     "pubname name, schemaname name, tablename name, attnames _name, rowfilter text"},
    {3541, "pg_range", nullptr,
     "rngtypid oid, rngsubtype oid, rngmultitypid oid, rngcollation oid, rngsubopc oid, "
     "rngcanonical regproc, rngsubdiff regproc"},
    {12023, "pg_rules", nullptr, "schemaname name, tablename name, rulename name, definition text"},
    {3596, "pg_seclabel", nullptr,
     "objoid oid, classoid oid, objsubid int4, provider text, label text"},
    {12099, "pg_seclabels", nullptr,
     "objoid oid, classoid oid, objsubid int4, objtype text, objnamespace oid, objname text, "
     "provider text, label text"},
    {3592, "pg_shseclabel", nullptr, "objoid oid, classoid oid, provider text, label text"},
    {3381, "pg_statistic_ext", nullptr,
     "oid oid, stxrelid oid, stxname name, stxnamespace oid, stxowner oid, stxstattarget int4, "
     "stxkeys int2vector, stxkind _char, stxexprs pg_node_tree"},
    {6100, "pg_subscription", nullptr,
     "oid oid, subdbid oid, subskiplsn pg_lsn, subname name, subowner oid, subenabled bool, "
     "subbinary bool, substream bool, subtwophasestate char, subdisableonerr bool, "
     "subconninfo text, subslotname name, subsynccommit text, subpublications _text"},
    {6102, "pg_subscription_rel", nullptr,
     "srsubid oid, srrelid oid, srsubstate char, srsublsn pg_lsn"},
    {3576, "pg_transform", nullptr,
     "oid oid, trftype oid, trflang oid, trffromsql regproc, trftosql regproc"},
    {3602, "pg_ts_config", nullptr,
     "oid oid, cfgname name, cfgnamespace oid, cfgowner oid, cfgparser oid"},
    {3603, "pg_ts_config_map", nullptr,
     "mapcfg oid, maptokentype int4, mapseqno int4, mapdict oid"},
    {3600, "pg_ts_dict", nullptr,
     "oid oid, dictname name, dictnamespace oid, dictowner oid, dicttemplate oid, "
     "dictinitoption text"},
    {3601, "pg_ts_parser", nullptr,
     "oid oid, prsname name, prsnamespace oid, prsstart regproc, prstoken regproc, "
     "prsend regproc, prsheadline regproc, prslextype regproc"},
    {3764, "pg_ts_template", nullptr,
     "oid oid, tmplname name, tmplnamespace oid, tmplinit regproc, tmpllexize regproc"},
    {1418, "pg_user_mapping", nullptr, "oid oid, umuser oid, umserver oid, umoptions _text"},
    {12327, "pg_user_mappings", nullptr,
     "umid oid, srvid oid, srvname name, umuser oid, usename name, umoptions _text"},
    {12257, "pg_replication_slots", nullptr,
     "slot_name name, plugin name, slot_type text, datoid oid, database name, temporary bool, "
     "active bool, active_pid int4, xmin xid, catalog_xmin xid, restart_lsn pg_lsn, "
     "confirmed_flush_lsn pg_lsn, wal_status text, safe_wal_size int8, two_phase bool"},
    {12227, "pg_stat_replication", nullptr,
     "pid int4, usesysid oid, usename name, application_name text, client_addr inet, "
     "client_hostname text, client_port int4, backend_start timestamptz, backend_xmin xid, "
     "state text, sent_lsn pg_lsn, write_lsn pg_lsn, flush_lsn pg_lsn, replay_lsn pg_lsn, "
     "write_lag interval, flush_lag interval, replay_lag interval, sync_priority int4, "
     "sync_state text, reply_time timestamptz"},
    {13034, "foreign_tables", nullptr,
     "foreign_table_catalog name, foreign_table_schema name, foreign_table_name name, "
     "foreign_server_catalog name, foreign_server_name name"},
};

}  // namespace

std::span<const Relation> EmptyCatalogs() { return kEmptyCatalogs; }

}  // namespace throngdb::system
