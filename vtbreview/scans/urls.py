from vtbreview.scans import api
from vtbreview.web.routing import Pages, Routes

pages: Pages = []
routes: Routes = {"scans": api.ScanViewSet}
